"""A room is a value and a rule is a function from one room to the next. Time and chance are arguments."""
