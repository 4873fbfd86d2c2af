"""Views as files: PNG, SVG and PDF."""
