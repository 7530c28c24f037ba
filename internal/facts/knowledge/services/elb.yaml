service: Elastic Load Balancing
types:
  - terraform: [aws_lb, aws_alb]
    takes: 90s
    evidence:
      - "Public reports of this error at create; provider 6.58 has no retry on ModifyLoadBalancerAttributes"
      - "The principals and the keys are inferred from the load balancers' user guides"
    access:
      - within: access_logs
        # Older regions deliver from an account of AWS's.
        principal: &delivery [logdelivery.elasticloadbalancing.amazonaws.com, "arn:{partition}:iam::{*}:root"]
        actions: [s3:PutObject]
        resource: &logs "arn:{partition}:s3:::{bucket}/{*}AWSLogs/{account}/{*}"
        when: [enabled, "/load_balancer_type != network|gateway"]
        tested: [create]
        does: writes a test file to the log bucket
        error: &denied "InvalidConfigurationRequest: Access Denied for bucket. Please check S3bucket permission"
      - within: connection_logs
        principal: *delivery
        actions: [s3:PutObject]
        resource: *logs
        when: [enabled, "/load_balancer_type != network|gateway"]
        tested: [create]
        does: writes a test file to the log bucket
        error: *denied
      - within: access_logs
        principal: [delivery.logs.amazonaws.com]
        actions: [s3:PutObject]
        resource: *logs
        when: [enabled, "/load_balancer_type = network"]
        tested: [create]
        does: writes a test file to the log bucket
        error: *denied

  # The log settings are a list of keys and values here.
  - cloudformation: [AWS::ElasticLoadBalancingV2::LoadBalancer]
    takes: 90s
    evidence: ["Public reports of this error at create", "The principals are inferred from the load balancers' user guides"]
    access:
      - within: load_balancer_attributes
        principal: [logdelivery.elasticloadbalancing.amazonaws.com, delivery.logs.amazonaws.com, "arn:{partition}:iam::{*}:root"]
        actions: [s3:PutObject]
        resource: "arn:{partition}:s3:::{value}/{*}AWSLogs/{account}/{*}"
        when: ["key = access_logs.s3.bucket|connection_logs.s3.bucket"]
        tested: [create]
        does: writes a test file to the log bucket
        error: *denied
        # Whether logging is on is said by another item of the list.
        optional: true

  - terraform: [aws_elb]
    cloudformation: [AWS::ElasticLoadBalancing::LoadBalancer]
    renames: {access_logs: AccessLoggingPolicy, access_logs.bucket: AccessLoggingPolicy.S3BucketName}
    evidence: ["Public reports of this error at create; provider 6.58 has no retry on ModifyLoadBalancerAttributes"]
    access:
      - within: access_logs
        principal: *delivery
        actions: [s3:PutObject]
        resource: *logs
        when: ["enabled != false"]
        tested: [create]
        does: writes a test file to the log bucket
        error: *denied

  - terraform: [aws_lb_target_group_attachment, aws_alb_target_group_attachment]
    evidence: ["Provider manual: the Lambda example orders the attachment after the permission", "Public reports of this error at create"]
    access:
      - principal: [elasticloadbalancing.amazonaws.com]
        actions: [lambda:InvokeFunction]
        resource: "{target_id|function}"
        source: "{target_group_arn}"
        when: ["target_id = arn:*:lambda:*", "!port"]
        tested: [create]
        does: checks that it may invoke the function
        error: &uninvokable "AccessDenied: elasticloadbalancing principal does not have permission to invoke"

  - cloudformation: [AWS::ElasticLoadBalancingV2::TargetGroup]
    evidence: ["Public reports of this error at create"]
    access:
      - principal: [elasticloadbalancing.amazonaws.com]
        actions: [lambda:InvokeFunction]
        resource: "{targets.id|function}"
        when: ["target_type = lambda"]
        tested: [create]
        does: checks that it may invoke the function
        error: *uninvokable

  - terraform: [aws_lb, aws_alb]
    evidence:
      - "Provider 6.58: calls that turn on a value, a default or an answer"
      - "The service's first resource in an account makes its linked role, in the caller's name"
      - "The service makes, or checks, other calls in the caller's name"
    deployer:
      - {actions: [elasticloadbalancing:ModifyLoadBalancerAttributes], phases: [create], when: ["load_balancer_type != gateway"]}
      - {actions: [elasticloadbalancing:ModifyLoadBalancerAttributes], phases: [create], certainty: possible}
      - {actions: [elasticloadbalancing:SetSecurityGroups], phases: [create], certainty: possible, when: [security_groups]}
      - actions: [iam:CreateServiceLinkedRole]
        phases: [create]
        certainty: possible
        service_linked_role: elasticloadbalancing.amazonaws.com
      - actions:
          - ec2:DescribeAccountAttributes
          - ec2:DescribeInternetGateways
          - ec2:DescribeSecurityGroups
          - ec2:DescribeSubnets
          - ec2:DescribeVpcs
        phases: [create]
        certainty: possible

  - terraform: [aws_elb]
    evidence: ["The service's first resource in an account makes its linked role, in the caller's name"]
    deployer:
      - actions: [iam:CreateServiceLinkedRole]
        phases: [create]
        certainty: possible
        service_linked_role: elasticloadbalancing.amazonaws.com

  - terraform: [aws_lb_target_group, aws_alb_target_group]
    evidence: ["The service makes, or checks, other calls in the caller's name"]
    deployer:
      - {actions: [ec2:DescribeVpcs], phases: [create], certainty: possible, when: [vpc_id]}

  - cloudformation: [AWS::ElasticLoadBalancingV2::LoadBalancer]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [elasticloadbalancing:ModifyLoadBalancerAttributes], phases: [create], when: [LoadBalancerAttributes]}

  - cloudformation: [AWS::ElasticLoadBalancingV2::TargetGroup]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [elasticloadbalancing:ModifyTargetGroupAttributes], phases: [create], when: [TargetGroupAttributes]}
      - {actions: [elasticloadbalancing:RegisterTargets], phases: [create], when: [Targets]}

  - cloudformation: [AWS::ElasticLoadBalancingV2::ListenerRule]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [elasticloadbalancing:CreateRule], phases: [create]}
      - {actions: [elasticloadbalancing:DeleteRule], phases: [delete]}
