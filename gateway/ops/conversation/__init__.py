"""Conversation memory: what an agent recalls before it answers, and keeps afterwards."""
