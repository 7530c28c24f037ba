service: API Gateway
types:
  - terraform: [aws_api_gateway_account]
    cloudformation: [AWS::ApiGateway::Account]
    evidence: ["Provider 6.58 retries these errors on UpdateAccount", "The actions are inferred from AmazonAPIGatewayPushToCloudWatchLogs"]
    roles:
      - argument: cloudwatch_role_arn
        assumed_by: &gateway [apigateway.amazonaws.com]
        trust: create
        error: "BadRequestException: The role ARN does not have required permissions"
        needs:
          - actions: [logs:CreateLogStream, logs:PutLogEvents]
            resource: "{*}"
            tested: [create]
            does: checks that it may write logs
            error: "BadRequestException: API Gateway could not successfully write to CloudWatch Logs using the ARN specified"

  - terraform: [aws_api_gateway_stage]
    cloudformation: [AWS::ApiGateway::Stage]
    renames: {access_log_settings: AccessLogSetting}
    evidence: ["Public reports of this error where the account's settings come later"]
    requires:
      - type: aws_api_gateway_account
        where: [cloudwatch_role_arn]
        when: ["access_log_settings.destination_arn = arn:*:logs:*"]
        tested: [create]
        does: checks that the account has a role for writing logs
        error: &unset "BadRequestException: CloudWatch Logs role ARN must be set in account settings to enable logging"

  - terraform: [aws_api_gateway_method_settings]
    evidence: ["Public reports of this error where the account's settings come later"]
    requires:
      - type: aws_api_gateway_account
        where: [cloudwatch_role_arn]
        when: ["settings.logging_level = ERROR|INFO"]
        tested: [create]
        does: checks that the account has a role for writing logs
        error: *unset

  - terraform: [aws_api_gateway_integration]
    cloudformation: [AWS::ApiGateway::Method]
    renames: {credentials: Integration.Credentials, uri: Integration.Uri, type: Integration.Type}
    evidence: ["Inferred from the API Gateway developer guide: an integration's permissions are tested on each request"]
    roles:
      - {argument: credentials, assumed_by: *gateway, trust: runtime, policies: [runtime]}
    access:
      - principal: *gateway
        actions: [lambda:InvokeFunction]
        resource: "{uri|function}"
        when: ["uri = arn:*:apigateway:*:lambda:path/*", "!credentials", "type != HTTP|HTTP_PROXY"]
        tested: [runtime]
        does: invokes the function

  - terraform: [aws_api_gateway_authorizer]
    cloudformation: [AWS::ApiGateway::Authorizer]
    evidence: ["Inferred from the API Gateway developer guide, Lambda authorizers"]
    roles:
      - {argument: authorizer_credentials, when: ["type != COGNITO_USER_POOLS"], assumed_by: *gateway, trust: runtime, policies: [runtime]}
    access:
      - principal: *gateway
        actions: [lambda:InvokeFunction]
        resource: "{authorizer_uri|function}"
        when: ["!authorizer_credentials"]
        tested: [runtime]
        does: invokes the authorizer's function

  - terraform: [aws_apigatewayv2_integration]
    cloudformation: [AWS::ApiGatewayV2::Integration]
    evidence: ["Inferred from the API Gateway developer guide: an integration's permissions are tested on each request"]
    roles:
      - {argument: credentials_arn, assumed_by: *gateway, trust: runtime, policies: [runtime]}
    access:
      - principal: *gateway
        actions: [lambda:InvokeFunction]
        resource: "{integration_uri|function}"
        when: ["integration_uri = arn:*:lambda:*|arn:*:apigateway:*:lambda:path/*", "!credentials_arn", "integration_type != HTTP|HTTP_PROXY"]
        tested: [runtime]
        does: invokes the function

  - terraform: [aws_apigatewayv2_authorizer]
    cloudformation: [AWS::ApiGatewayV2::Authorizer]
    evidence: ["Inferred from the API Gateway developer guide, Lambda authorizers"]
    roles:
      - {argument: authorizer_credentials_arn, assumed_by: *gateway, trust: runtime, policies: [runtime]}
    access:
      - principal: *gateway
        actions: [lambda:InvokeFunction]
        resource: "{authorizer_uri|function}"
        when: ["!authorizer_credentials_arn"]
        tested: [runtime]
        does: invokes the authorizer's function

  - terraform: [aws_apigatewayv2_api]
    cloudformation: [AWS::ApiGatewayV2::Api]
    evidence: ["Inferred from the API Gateway developer guide, quick create"]
    roles:
      - {argument: credentials_arn, assumed_by: *gateway, trust: runtime, policies: [runtime]}

  - terraform: [aws_api_gateway_rest_api, aws_api_gateway_rest_api_policy, aws_api_gateway_domain_name]
    cloudformation: [AWS::ApiGateway::RestApi, AWS::ApiGateway::DomainNameV2]
    evidence: ["Provider 6.46 schema"]
    grants:
      - {kind: document, document: policy, policy: resource}

  - terraform: [aws_api_gateway_rest_api]
    evidence: ["Provider 6.46 does not make the calls that the source of 6.58 shows"]
    deployer:
      - {actions: [apigateway:GET], phases: [delete], certainty: possible}

  - cloudformation: [AWS::ApiGateway::RestApi, AWS::ApiGateway::Resource, AWS::ApiGateway::Deployment, AWS::ApiGateway::Stage, AWS::ApiGatewayV2::Integration, AWS::ApiGatewayV2::Route]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [apigateway:POST], phases: [create]}
      - {actions: [apigateway:DELETE], phases: [delete]}

  - cloudformation: [AWS::ApiGateway::Method]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [apigateway:PUT], phases: [create]}
      - {actions: [iam:PassRole], phases: [create], when: [Integration.Credentials]}
      - {actions: [apigateway:DELETE], phases: [delete]}

  - cloudformation: [AWS::ApiGatewayV2::Stage]
    evidence: ["Inferred from the API reference; not tried on AWS"]
    deployer:
      - {actions: [apigateway:POST], phases: [create]}
      - {actions: [apigateway:GET], phases: [create], certainty: possible}
      - {actions: [apigateway:DELETE], phases: [delete]}
