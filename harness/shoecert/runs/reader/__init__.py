"""Is this card reader sound?"""
