"""The frame around the panels: menus, toolbar, start page, status bar and layout."""
