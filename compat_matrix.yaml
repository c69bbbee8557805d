# How each tested vLLM release is installed, and what each capability did on it.
# `make matrix` writes `measured_at` and `capabilities`; docs/testing.md describes the format.
format: 1
leave_out: [cupy-cuda12x, flashinfer-cubin, flashinfer-python, humming-kernels, nvidia-cutlass-dsl, quack-kernels, tilelang, tokenspeed-mla, tokenspeed-triton, xformers]
op_kernels: {cpu: tested, cuda: 'compiled, not run', portable: tested on a CPU}
releases:
  0.10.0:
    install: {torch: 2.7.1, exclude_newer: '2025-08-01'}
  0.10.1.1:
    install: {torch: 2.7.1, exclude_newer: '2025-08-30'}
  0.10.2:
    install: {torch: 2.8.0, exclude_newer: '2025-09-23'}
  0.11.0:
    install: {torch: 2.8.0, exclude_newer: '2025-10-20'}
  0.11.2:
    install: {torch: 2.9.0, exclude_newer: '2025-11-27'}
  0.12.0:
    install: {torch: 2.9.0, exclude_newer: '2025-12-10'}
  0.13.0:
    install: {torch: 2.9.0, exclude_newer: '2026-01-10'}
  0.14.1:
    install: {torch: 2.9.1, exclude_newer: '2026-01-31'}
  0.15.1:
    install: {torch: 2.9.1, exclude_newer: '2026-02-12'}
  0.16.0:
    install: {torch: 2.9.1, exclude_newer: '2026-03-05'}
  0.17.1:
    install: {torch: 2.10.0, exclude_newer: '2026-03-18'}
  0.18.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-07'}
  0.19.1:
    install: {torch: 2.10.0, exclude_newer: '2026-04-25'}
  0.20.2:
    install: {torch: 2.11.0, exclude_newer: '2026-05-17'}
  0.21.0:
    install: {torch: 2.11.0, exclude_newer: '2026-05-22'}
  0.22.1:
    install: {torch: 2.11.0, exclude_newer: '2026-06-12'}
  0.23.0:
    install: {torch: 2.11.0, exclude_newer: '2026-06-25'}
  0.24.0:
    install: {torch: 2.11.0, exclude_newer: '2026-07-07'}
  0.25.1:
    install: {torch: 2.11.0, exclude_newer: '2026-07-21'}
  0.26.0:
    install: {torch: 2.11.0, exclude_newer: '2026-08-01'}
  0.27.1:
    install: {torch: 2.13.0, exclude_newer: '2026-08-18'}
  0.28.0:
    install: {torch: 2.13.0, exclude_newer: '2026-09-02'}
  0.29.0:
    install:
      torch: 2.13.0
      exclude_newer: '2026-09-16'
      with: [transformers==5.15.0]
  0.30.0:
    install:
      torch: 2.13.0
      exclude_newer: '2026-09-29'
      with: [transformers==5.16.1]
  0.31.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-12'}
  0.32.0:
    install: {torch: 2.13.0, exclude_newer: '2026-10-25'}
  0.33.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-09'}
  0.34.0:
    install: {torch: 2.14.0, exclude_newer: '2026-11-23'}
  0.35.0:
    install:
      torch: 2.14.0
      exclude_newer: '2026-12-24'
      with: [ray]
