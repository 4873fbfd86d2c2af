"""What surrounds the views: the model and generator panels, the banner, the status bar."""
