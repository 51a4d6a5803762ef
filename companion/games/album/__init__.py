"""Album Brew: the dice method by which a band turns a pool of demos into an album."""
