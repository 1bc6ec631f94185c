"""What runs inside the sandbox. It holds no test or expected value, unless a test runs inside."""
