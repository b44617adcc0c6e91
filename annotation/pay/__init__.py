"""What a study costs, what each worker is owed, and what has been paid."""
