"""The bid card of Buck Euchre."""
