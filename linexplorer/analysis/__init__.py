"""What a fit says: inference, diagnostics, prediction and geometry."""
