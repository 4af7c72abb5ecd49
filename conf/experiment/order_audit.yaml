# @package _global_
# An audit, and no benchmark: what each method gains when the samples come sorted by class.
output_dir: outputs/order_audit
repeats: 3
time_limit: 300
memory_limit: 6

parts:
  audit:
    sweeps:
      - dataset: [yale, msrcv1, three_sources]
        order: [shuffled, sorted]
        method: ${lineups.clustering}
    outputs:
      - { kind: table, name: audit, title: Audit of the sample order, rows: [method],
          columns: [dataset, order], metrics: [accuracy], single_view: best, digits: 1, std: false }
