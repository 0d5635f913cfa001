"""What the window, the command line and the Python API all call."""
