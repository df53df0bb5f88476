"""The built-in players of Buck Euchre."""
