"""`bid_table`: what to bid with any hand."""
