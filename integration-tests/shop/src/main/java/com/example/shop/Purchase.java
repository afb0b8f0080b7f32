package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** One row of the shop's only table. */
@Entity
public class Purchase {
  @Id private long id;
  private String customer = "";
  private int quantity;

  protected Purchase() {}

  Purchase(long id, String customer, int quantity) {
    this.id = id;
    this.customer = customer;
    this.quantity = quantity;
  }

  public long getId() {
    return id;
  }

  public String getCustomer() {
    return customer;
  }

  public int getQuantity() {
    return quantity;
  }
}
