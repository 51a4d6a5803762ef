"""What sounds in a demo, track by track and beat by beat, before anything is made of it."""
