"""The health check, its report, and why a parser fails."""
