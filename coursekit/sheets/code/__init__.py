"""Students' code as text: its statements, the scripts made of them, and small changes. Runs nothing."""
