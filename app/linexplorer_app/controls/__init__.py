"""Controls that views, panels and dialogs share."""
