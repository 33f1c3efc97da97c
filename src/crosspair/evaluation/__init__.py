"""The standard metrics of each job."""
