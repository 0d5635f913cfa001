"""The project file: a zip of JSON and plain arrays, which stands without the decoys' files."""
