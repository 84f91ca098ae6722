"""Gerotor rotors and the pump around them."""
