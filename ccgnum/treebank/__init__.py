"""Penn-style and UD trees to CCGbank-style derivations (Hockenmaier and Steedman 2007)."""
