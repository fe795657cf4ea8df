voltgrid_add_pytest(cli)
