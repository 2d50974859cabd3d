"""What runs on the user's computer. Private, apart from the names that `kemsoc` exports."""
