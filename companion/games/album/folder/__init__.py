"""An album's shared folder: opening it, changing it safely, and mending what a sync has done."""
