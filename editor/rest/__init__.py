"""What every app's routes share: shapes, pages, refusals and exports."""
