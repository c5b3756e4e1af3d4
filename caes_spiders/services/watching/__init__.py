"""Watches: crawls that repeat on a schedule, and the alerts that their changes raise."""
