package consumer;

import io.javaoperatorsdk.operator.Operator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Main {
  public static void main(String[] args) {
    SpringApplication.run(Main.class, args);
  }

  @Bean(initMethod = "start", destroyMethod = "stop")
  Operator operator() {
    var operator = new Operator();
    operator.register(new AgentReconciler());
    return operator;
  }
}
