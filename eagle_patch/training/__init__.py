"""Trains an EAGLE-3 head on the states that an engine has recorded. No launch imports this."""
