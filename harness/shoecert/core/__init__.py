"""What every layer shares: profiles, results and the reasons in them."""
