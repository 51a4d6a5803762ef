"""The rules of Album Brew: pure functions from one state to the next."""
