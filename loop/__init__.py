"""Really different, grounded options from a language model, with proof."""
