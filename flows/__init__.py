"""Prefect flows, which only compose tasks and other flows."""
