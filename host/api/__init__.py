"""The classes and functions that `kemsoc` exports."""
