format: 1
leave_out: [cupy-cuda12x, flashinfer-python, humming-kernels, nvidia-cutlass-dsl, quack-kernels, tilelang, tokenspeed-mla, tokenspeed-triton, xformers]
releases:
  0.10.1.1:
    install: {exclude_newer: '2025-08-30'}
  0.11.0:
    install: {exclude_newer: '2025-10-20'}
  0.13.0:
    install: {exclude_newer: '2026-01-10'}
  0.23.0:
    install: {exclude_newer: '2026-06-25'}
  0.35.0:
    install: {exclude_newer: '2026-12-24'}
