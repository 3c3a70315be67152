"""Served deployments and schedules."""
