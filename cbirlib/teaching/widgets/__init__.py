"""The browser side of the widgets: the view, the upload button and the saved still."""
