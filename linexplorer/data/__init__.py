"""Tables, and where they come from: files, arrays and generators."""
