"""Simulated people: clients that speak, look and pause as guests do on the page."""
