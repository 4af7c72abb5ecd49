"""How far a result can be trusted: the number of groups, confidence, stability and drift."""
