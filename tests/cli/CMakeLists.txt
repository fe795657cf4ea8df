# Threads that spin while they wait make small solves crawl when other tests share the cores.
voltgrid_add_pytest(cli ENVIRONMENT OMP_WAIT_POLICY=passive)
