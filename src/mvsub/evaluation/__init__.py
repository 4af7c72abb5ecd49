"""How a method is judged: splits, masks, wrong pairs, noise, the three tasks and their scores."""
