"""A class challenge: hidden test queries, TREC run files and a leaderboard."""
