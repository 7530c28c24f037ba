service: KMS
types:
  - terraform: [aws_kms_key, aws_kms_replica_key, aws_kms_external_key, aws_kms_replica_external_key]
    cloudformation: [AWS::KMS::Key, AWS::KMS::ReplicaKey]
    renames: {policy: KeyPolicy}
    evidence: ["KMS developer guide, key policies"]
    grants:
      - {kind: target, to: "{arn}", document: policy, policy: key, principal_error: &unfound "MalformedPolicyDocumentException: Policy contains a statement with one or more invalid principals."}

  # An alias grants nothing. The entry pairs the two types, so that an alias leads to its key in either language.
  - terraform: [aws_kms_alias]
    cloudformation: [AWS::KMS::Alias]
    renames: {name: AliasName}
    evidence: ["KMS developer guide, aliases"]

  - terraform: [aws_kms_key_policy]
    evidence: ["KMS API reference, PutKeyPolicy"]
    grants:
      - {kind: resource_policy, to: "{key_id|key}", document: policy, policy: key, principal_error: *unfound}

  - terraform: [aws_kms_grant]
    evidence: ["KMS developer guide, grants"]
    grants:
      - {kind: permission, to: "{key_id|key}", principal: grantee_principal, action: operations, principal_error: "InvalidArnException: ARN does not refer to a valid principal"}

  - terraform: [aws_kms_key]
    evidence:
      - "Provider 6.58: calls that turn on a value, a default or an answer"
      - "The service makes, or checks, other calls in the caller's name"
    deployer:
      - {actions: [kms:GetKeyRotationStatus], phases: [create, read, update], when: ["!custom_key_store_id"]}
      - {actions: [kms:DisableKey], phases: [create], when: ["is_enabled = false"]}
      - {actions: [kms:PutKeyPolicy], phases: [create], certainty: possible, when: [policy]}

  - cloudformation: [AWS::KMS::Key]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [kms:CreateKey], phases: [create]}
      - {actions: [kms:EnableKeyRotation], phases: [create], when: [EnableKeyRotation]}
      - {actions: [kms:DisableKey], phases: [create], certainty: possible}
      - {actions: [kms:TagResource], phases: [create], when: [Tags]}
      - {actions: [kms:ScheduleKeyDeletion], phases: [delete]}
