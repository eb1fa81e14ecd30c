"""What only the app needs, apart from drawing: background jobs, the library of saved work, the lesson."""
