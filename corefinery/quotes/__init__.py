"""Direct quotations: where they are, who says them and to whom."""
