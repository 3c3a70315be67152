# Every flow, for a work pool whose workers have corefinery installed.
#
#   export COREFINERY_POOL=corefinery COREFINERY_WORKSPACE=s3://bucket/tables
#   prefect deploy --all --prefect-file prefect.yaml
name: corefinery
pull: []

definitions:
  pooled: &pooled
    work_pool:
      name: "{{ $COREFINERY_POOL }}"
    # A worker runs each flow in a temporary folder, so this must be an absolute path or a URL.
    parameters:
      workspace: "{{ $COREFINERY_WORKSPACE }}"

deployments:
  - <<: *pooled
    name: pipeline-pool
    entrypoint: corefinery.flows.pipeline_flow
  - <<: *pooled
    name: parse-pool
    entrypoint: corefinery.flows.parse_flow
  - <<: *pooled
    name: induce-pool
    entrypoint: corefinery.flows.induce_flow
  - <<: *pooled
    name: train-pool
    entrypoint: corefinery.flows.train_flow
  - <<: *pooled
    name: evaluate-pool
    entrypoint: corefinery.flows.evaluate_flow
  - <<: *pooled
    name: resolve-pool
    entrypoint: corefinery.flows.resolve_flow
  - <<: *pooled
    name: link-pool
    entrypoint: corefinery.flows.link_flow
  - <<: *pooled
    name: label-pool
    entrypoint: corefinery.flows.label_flow
  - <<: *pooled
    name: distil-pool
    entrypoint: corefinery.flows.distil_flow
  - <<: *pooled
    name: adapt-pool
    entrypoint: corefinery.flows.adapt_flow
  - <<: *pooled
    name: ng2007-pool
    entrypoint: corefinery.flows.ng2007_flow
  - <<: *pooled
    name: speech-pool
    entrypoint: corefinery.flows.speech_flow
  - <<: *pooled
    name: reinduce-pool
    entrypoint: corefinery.flows.reinduce_flow
    schedules:
      - slug: nightly
        cron: "0 2 * * *"
        timezone: UTC
        active: false
