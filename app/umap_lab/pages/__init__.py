"""Each page as a state, its actions and a render that changes nothing. It knows no transport."""
