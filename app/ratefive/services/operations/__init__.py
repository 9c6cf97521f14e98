"""Running the site: jobs, the first start, and the admin’s access."""
